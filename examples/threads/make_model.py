"""Trains a Keras model to find the largest of its 16 inputs, and exports it to ./exported."""

import keras
import numpy as np

FEATURES = 16


def main() -> None:
    keras.utils.set_random_seed(0)
    model = keras.Sequential(
        [
            keras.Input([FEATURES], name="features"),
            keras.layers.Dense(128, activation="relu"),
            keras.layers.Dense(FEATURES, activation="softmax"),
        ]
    )
    rows = np.random.default_rng(0).uniform(-1, 1, [20000, FEATURES])
    model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
    model.fit(rows, rows.argmax(axis=1), batch_size=500, epochs=5, verbose=0)
    model.export("exported", verbose=False)


if __name__ == "__main__":
    main()
