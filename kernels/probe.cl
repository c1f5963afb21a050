kernel void probe(global int *answer, int question) { *answer = question + 1; }
