"""Imports TensorFlow and keeps it on the CPU."""

import tensorflow as tf

tf.config.set_visible_devices([], "GPU")
