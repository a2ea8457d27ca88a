//===- Interference.cpp - Which tensors cannot share memory ---------------===//

#include "Interference.h"

#include "Copies.h"
#include "Structure.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Whether `reader` can run after `point`, before `home` is entered again.
static bool mayFollow(Operation *reader, Operation *point, Block *home) {
  for (;; point = point->getParentOp()) {
    Block *block = point->getBlock();
    bool repeats = block != home && isa<WhileOp>(block->getParentOp());
    if (Operation *beside = block->findAncestorOpInBlock(*reader);
        beside && (repeats || point->isBeforeInBlock(beside)))
      return true;
    if (block == home)
      return false;
  }
}

/// Whether writing `next` would destroy `old` while that is still needed.
static bool destroys(Value next, Value old) {
  Operation *writer = next.getDefiningOp(), *earlier = old.getDefiningOp();
  if (writer == earlier && next.getParentBlock() == old.getParentBlock())
    return true;
  Operation *point = writer ? writer : &next.getParentBlock()->front();
  Block *home = old.getParentBlock();
  Operation *outermost = home->findAncestorOpInBlock(*point);
  if (!outermost || (earlier && !earlier->isBeforeInBlock(outermost)))
    return false;
  return llvm::any_of(getReaders(old), [&](Operation *reader) {
    // Control flow has its results only once all that is in it has run.
    if (reader == writer && !isa<IfOp, WhileOp>(writer) &&
        !mayOverwrite(writer, old))
      return true;
    return mayFollow(reader, point, home);
  });
}

bool xlac::interfere(Value first, Value second) {
  return destroys(first, second) || destroys(second, first);
}
