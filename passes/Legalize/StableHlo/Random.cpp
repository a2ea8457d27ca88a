//===- Random.cpp - StableHLO's generator of random bits ------------------===//

#include "Registrar.h"

#include "Builders/Philox.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The state is a key and a counter of one or two words, all u64. XLA has the
/// key stand in for the high word of a short counter, and on a CPU its default
/// algorithm is Philox.
static Outputs lowerRandomBits(Node &node) {
  Value state = node.getInput("initial_state");
  Size words = node.getCount(state);
  if (words != 2 && words != 3)
    return node.refuse("needs a state of two or three words, but has {0}",
                       state);
  DType type = XLAC_TRY(getStatedType(node, 1));
  if (!isInteger(type))
    return node.refuse("gives only integers, but not {0}", type);
  Dims shape = XLAC_TRY(getOutputShape(node, 1));

  Stream stream = {getStateWord(node, state, 0), getStateWord(node, state, 1),
                   getStateWord(node, state, words == 3 ? 2 : 0)};
  Size count = shape.getCount();
  Expr bits = takeNumbers(node, drawBits(stream, type, count), shape).to(type);
  Stream next = skipBlocks(
      stream, {node, node.materialize(countBlocks(type, count), DType::U64)});
  Values parts;
  for (Value word : {next.key, next.low, next.high})
    parts.push_back(node.reshape(word, 1));
  parts.truncate(words.getFixed());
  return Values{node.concat(parts, 0), bits};
}

void legalize::registerHloRandomOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  StringRef state = "initial_state: {u64}[1]",
            algorithm = "rng_algorithm: (DEFAULT PHILOX)";
  ops.add("rng_bit_generator", state, algorithm, lowerRandomBits);
  ops.add("@stablehlo.dynamic_rng_bit_generator",
          state + ", sizes output_shape: {int}[1]", algorithm, lowerRandomBits);
}
