//===- Layouts.cpp - Layouts of weights that compilations share -----------===//

#include "Layouts.h"

#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cpu;

LayoutChoices::LayoutChoices(Operation *function, StringRef pass)
    : function(function), pass(pass),
      earlier(function->getAttrOfType<DictionaryAttr>(
          core::CoreDialect::layoutsAttrName)) {
  // Variants for some of the function's sizes may follow.
  if (!earlier && function->hasAttr(Ports::denseAttrName))
    earlier = DictionaryAttr::get(function->getContext());
}

LayoutChoices::~LayoutChoices() {
  if (!earlier)
    return;
  added.append(earlier.getValue());
  function->setAttr(core::CoreDialect::layoutsAttrName,
                    added.getDictionary(function->getContext()));
}

std::string LayoutChoices::getKey(const Tensor &weights) const {
  return (pass + " " + getDigest(weights)).str();
}

bool LayoutChoices::hasChoice(
    function_ref<bool(ArrayRef<int64_t>)> predicate) const {
  return earlier && llvm::any_of(earlier, [&](NamedAttribute choice) {
           return choice.getName().getValue().starts_with(pass) &&
                  predicate(cast<DenseI64ArrayAttr>(choice.getValue()));
         });
}

std::optional<Shape> LayoutChoices::find(const Tensor &weights) const {
  if (auto choice =
          earlier ? earlier.getAs<DenseI64ArrayAttr>(getKey(weights)) : nullptr)
    return Shape(choice.asArrayRef());
  return std::nullopt;
}

Shape LayoutChoices::choose(const Tensor &weights, ArrayRef<int64_t> own) {
  if (!earlier)
    return Shape(own);
  std::string key = getKey(weights);
  if (auto choice = earlier.getAs<DenseI64ArrayAttr>(key))
    return Shape(choice.asArrayRef());
  added.set(key, DenseI64ArrayAttr::get(function->getContext(), own));
  return Shape(own);
}
