//===- Philox.h - TensorFlow's random bits --------------------------------===//
//
// Philox 4x32-10 turns a key and a counter into a block of four random words,
// with no other state, so each block is an element-wise function of its index.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_PHILOX_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_PHILOX_H

#include "Expr.h"

namespace xlac::legalize {

/// Scalars of u64: the key, and the halves of a 128-bit counter.
struct Stream {
  Expr key, low, high;
};

/// Four tensors of u32 with one shape, which hold a block at each position.
using Blocks = std::array<Expr, 4>;
/// The two or four numbers that each of some blocks gives.
using Samples = SmallVector<Expr, 4>;

/// TensorFlow's number for the algorithm.
inline constexpr int64_t philox = 1;

/// TensorFlow sets aside so many words for each truncated normal number, and
/// so many blocks for each number of a call of a stateful op.
inline constexpr int64_t reservePerNumber = 256;

/// Checks that the input `name` allows Philox.
LogicalResult checkAlgorithm(Node &node, StringRef name);

/// One element of a vector of integers, as a scalar u64.
Expr getStateWord(Node &node, Value vector, int64_t index);

/// Reads a node's stream. A stateful node moves on by `blocks` for its next
/// call.
using StreamSource = FailureOr<Stream> (*)(Node &, Size blocks);
/// From the input `seed`.
FailureOr<Stream> getSeededStream(Node &node, Size = 0);
/// From the inputs `key`, `counter` and `alg`.
FailureOr<Stream> getKeyedStream(Node &node, Size);
/// From the attributes `seed` and `seed2`, and the node's counter.
FailureOr<Stream> getStatefulStream(Node &node, Size blocks);

/// The counters that lie `offsets` after that of `stream`.
Stream skipBlocks(const Stream &stream, Expr offsets);
/// The blocks at those counters.
Blocks generate(const Stream &stream, Expr offsets);

int64_t getNumbersPerBlock(DType type);
Size countBlocks(DType type, Size count);
/// The first blocks of `stream`, enough for `count` numbers of `type`.
Blocks generateFor(const Stream &stream, DType type, Size count);

/// Floats in [0, 1).
Samples toUnitInterval(const Blocks &words, DType type);
/// The Box-Muller transform, in the compute type of `type`.
Samples toNormal(const Blocks &words, DType type);
/// A row for each block.
Expr interleave(const Samples &samples);

// These give whole blocks, whose first `count` elements are the numbers.
Value drawUniform(const Stream &stream, DType type, Size count);
/// Unsigned integers as wide as `type`.
Expr drawBits(const Stream &stream, DType type, Size count);

/// The first elements of such `numbers`, in a tensor of `shape`.
Expr takeNumbers(Node &node, Value numbers, const Dims &shape);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_PHILOX_H
