// A whole backend as an external program: float32 sum and prod. See docs/backends/protocol.md.

#include <algorithm>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

using nlohmann::json;

std::vector<char> read_tensor(const json& tensor) {
    static const std::map<std::string, size_t> element_bytes = {
        {"bool", 1}, {"int8", 1}, {"uint8", 1}, {"int16", 2}, {"uint16", 2}, {"float16", 2}, {"bfloat16", 2},
        {"int32", 4}, {"uint32", 4}, {"float32", 4}, {"int64", 8}, {"uint64", 8}, {"float64", 8}};
    size_t size = element_bytes.at(tensor["dtype"]);
    for (const size_t length : tensor["shape"]) size *= length;
    std::vector<char> bytes(size);
    std::cin.read(bytes.data(), size);
    return bytes;
}

// Why this program cannot compute the case, or nothing.
std::string refusal(const json& spec, const json& tensors) {
    const json needed = {{"op", "eltwise"}, {"dtype", "float32"}, {"coeff", nullptr}, {"channels", "same"}};
    const json harmless = {"name", "layout", "inputs", "before", "operation", "overflow", "nan"};
    for (const auto& [key, value] : needed.items())
        if (spec.value(key, json()) != value) return "needs " + key + " " + value.dump();
    for (const auto& [key, value] : spec.items())
        if (!needed.contains(key) && !std::count(harmless.begin(), harmless.end(), key)) return "has no " + key;
    if (spec["operation"] != "sum" && spec["operation"] != "prod") return "has sum and prod only";
    for (const json& tensor : tensors)
        if (tensor != tensors[0] || tensor["dtype"] != "float32") return "needs float32 inputs of one shape";
    return "";
}

int main() {
    std::cout << json{{"protocol", 1}, {"name", "example"}, {"version", "1.0"}, {"device", "CPU"}} << std::endl;

    for (std::string line; std::getline(std::cin, line);) {
        const json request = json::parse(line);
        // The tensors follow the line, and must be read even when the case is declined.
        std::vector<std::vector<char>> inputs;
        for (const json& tensor : request["tensors"]) inputs.push_back(read_tensor(tensor));

        if (const std::string reason = refusal(request["case"], request["tensors"]); !reason.empty()) {
            std::cout << json{{"status", "unsupported"}, {"message", reason}} << std::endl;
            continue;
        }
        const bool is_sum = request["case"]["operation"] == "sum";
        std::vector<char>& output = inputs[0];
        float* y = reinterpret_cast<float*>(output.data());
        for (size_t k = 1; k < inputs.size(); ++k) {
            const float* x = reinterpret_cast<const float*>(inputs[k].data());
            for (size_t i = 0; i < output.size() / sizeof(float); ++i) y[i] = is_sum ? y[i] + x[i] : y[i] * x[i];
        }
        std::cout << json{{"status", "ok"}, {"tensors", json::array({request["tensors"][0]})}} << '\n';
        std::cout.write(output.data(), output.size()).flush();
    }
}
