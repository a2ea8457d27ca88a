//===- Npy.cpp - Fuzzes the reader of .npy files --------------------------===//

#include "Support.h"

#include "xlac/Formats/Npy.h"

using namespace xlac;

Error fuzz::parse(StringRef data) {
  Expected<Tensor> tensor = readNpy(writeFile("x.npy", data));
  if (!tensor)
    return tensor.takeError();
  if (!isString(tensor->getDType()))
    writeNpy(*tensor, llvm::nulls());
  return Error::success();
}
