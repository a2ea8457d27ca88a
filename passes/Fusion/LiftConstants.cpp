//===- LiftConstants.cpp - The lift-constants pass ------------------------===//

#include "xlac/Analysis/Fingerprint.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Passes/Fusion/Passes.h"
#include "xlac/Support/Constants.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace xlac {
#define GEN_PASS_DEF_LIFTCONSTANTS
#include "xlac/Passes/Fusion/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static SmallVector<ConstantOp> getSplats(FusionOp fusion) {
  return llvm::to_vector(fusion.getBody()->getOps<ConstantOp>());
}

static void lift(ConstantOp splat, FusionOp fusion) {
  OpBuilder outside(fusion), inside(splat);
  Value scalar = CoreBuilder(outside, splat.getLoc())
                     .constant(*getSplatElement(splat.getValue()));
  fusion.getInputsMutable().append(scalar);
  Value argument =
      fusion.getBody()->addArgument(scalar.getType(), splat.getLoc());
  splat.replaceAllUsesWith(
      CoreBuilder(inside, splat.getLoc())
          .broadcast(argument, getShape(splat), ArrayRef<int64_t>()));
  splat.erase();
}

/// `family` is kernels that differ in nothing but their splats.
static void share(ArrayRef<FusionOp> family, size_t minVariants) {
  llvm::StringSet<> variants;
  for (FusionOp fusion : family)
    if (variants.size() < minVariants)
      variants.insert(getFingerprint(fusion));
  if (variants.size() < minVariants)
    return;

  SmallVector<ConstantOp> first = getSplats(family.front());
  BitVector varies(first.size());
  for (FusionOp fusion : family)
    for (auto [index, splat] : llvm::enumerate(getSplats(fusion)))
      if (splat.getValue() != first[index].getValue())
        varies.set(index);
  for (FusionOp fusion : family)
    for (auto [index, splat] : llvm::enumerate(getSplats(fusion)))
      if (varies[index])
        lift(splat, fusion);
}

namespace {
struct LiftConstants : xlac::impl::LiftConstantsBase<LiftConstants> {
  using LiftConstantsBase::LiftConstantsBase;

  void runOnOperation() override {
    llvm::StringMap<size_t> numbers;
    std::vector<SmallVector<FusionOp>> families;
    getOperation().walk<WalkOrder::PreOrder>([&](FusionOp fusion) {
      if (allKinds || fusion.getKind() == FusionKind::Loop ||
          fusion.getKind() == FusionKind::Concat) {
        auto [entry, isNew] =
            numbers.try_emplace(getFingerprintOfForm(fusion), families.size());
        (isNew ? families.emplace_back() : families[entry->second])
            .push_back(fusion);
      }
      return WalkResult::skip();
    });
    for (ArrayRef<FusionOp> family : families)
      share(family, minVariants);
  }
};
} // namespace
