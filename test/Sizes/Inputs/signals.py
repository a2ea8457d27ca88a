"""Images, audio and quantisation. compare_sizes.py says how a case is written."""

from compare_sizes import case, main, tf

CORNERS = ({}, {"align_corners": True}, {"half_pixel_centers": True})


@case("f32[1,h,w,2]", "i32[2] in 0..13", h="1..14", w="1..5", options="--bound 13")
def resize_to_fed_size(x, size):
    kinds = (tf.raw_ops.ResizeBilinear, tf.raw_ops.ResizeNearestNeighbor, tf.raw_ops.ResizeBicubic)
    results = [kind(images=x, size=size, **corners) for kind in kinds for corners in CORNERS]
    return results, [tf.raw_ops.ResizeArea(images=x, size=size, **corners) for corners in CORNERS[:2]]


@case("f32[n,h,3,1]", n="1..2", h="1..9")
def resize_that_may_copy(x):
    """Interpolation would turn these infinities into NaN."""
    return tf.math.is_inf(tf.image.resize(tf.math.log(tf.nn.relu(x)), [4, 3])) & tf.equal(tf.shape(x)[1], 4)


@case("f32[n,h,w,2]", n="1..2", h="1..7", w="1..4")
def resize_gradients(x):
    size = [2 * tf.shape(x)[1] + 1, 3]
    images = [tf.image.resize(x, size, kind) for kind in ("bilinear", "nearest", "bicubic")]
    return [tf.gradients(y, x, y) for y in images]


@case("f32[n,h,w,3] in 0..1", n="0..2", h="1..4", w="1..3")
def colours(x):
    return tf.image.adjust_contrast(x, 0.5), tf.image.rgb_to_hsv(x), tf.image.adjust_hue(x, 0.2)


@case("f32[b,n]", b="1..2", n="30..130")
def short_time_transform(x):
    spectra = tf.signal.stft(x, 40, 16)
    return spectra, tf.signal.irfft(spectra)


@case("c64[m,n]", m="1..3", n="1..12")
def transforms_of_any_length(x):
    return tf.signal.fft(x), tf.signal.ifft2d(x), tf.signal.rfft(tf.math.real(x))


@case("c128[m,n]", "i32[k] in 0..m-1", m="1..3", n="1..9", k="0..2")
def wide_complex_numbers(x, rows):
    return tf.signal.fft(tf.concat([x, tf.gather(x, rows)], 0)), tf.reduce_prod(x, 1)


@case("c64[2,n]", "i32[1] in 1..12", n="1..7", options="--bound 12", runs=4)
def inverse_of_fed_length(x, length):
    return tf.raw_ops.IRFFT(input=x, fft_length=length)


@case("f32[n,c]", n="60..130", c="1..2")
def audio_features(x):
    power = tf.raw_ops.AudioSpectrogram(input=x, window_size=64, stride=20, magnitude_squared=True)
    return power, tf.raw_ops.Mfcc(spectrogram=power, sample_rate=8000, filterbank_channel_count=13)


@case("f32[n,c]", n="1..4", c="2..4")
def ranges_of_slices(x):
    low, high = tf.reduce_min(x, 0) - 1, tf.reduce_max(x, 0) + 1
    codes = tf.quantization.quantize(x, low, high, tf.qint8, "SCALED", axis=1)
    return [
        tf.quantization.dequantize(*codes, "SCALED", axis=1),
        tf.quantization.fake_quant_with_min_max_vars_per_channel(x, low, high),
        tf.quantization.quantize_and_dequantize_v2(x, 0, 0),
    ]


@case("f32[n,h,w,2] in -1..1", n="1..2", h="1..5", w="1..4")
def eight_bit_layers(x):
    def encode(numbers):
        return tf.quantization.quantize(numbers, -1, 1, tf.quint8, "MIN_FIRST")

    (codes, *ends), (kernel, *kernel_ends) = encode(x), encode(tf.fill([3, 3, 2, 1], 0.5))
    sums = tf.compat.v1.nn.quantized_conv2d(codes, kernel, *ends, *kernel_ends, [1, 2, 2, 1], "SAME")
    means = tf.compat.v1.nn.quantized_avg_pool(codes, *ends, [1, 3, 3, 1], [1, 2, 2, 1], "SAME")
    return [tf.quantization.dequantize(*result, "MIN_FIRST") for result in (sums, means)]


main()
