//===- CoreDialect.cpp - The core dialect's generated code ----------------===//

#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Core/Target.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac::core;

#include "xlac/Dialect/Core/CoreDialect.cpp.inc"
#include "xlac/Dialect/Core/CoreEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "xlac/Dialect/Core/CoreAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "xlac/Dialect/Core/CoreOps.cpp.inc"

void CoreDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "xlac/Dialect/Core/CoreAttributes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "xlac/Dialect/Core/CoreOps.cpp.inc"
      >();
}
