//===- Interpreter.h - The back end for golden outputs --------------------===//

#ifndef XLAC_BACKENDS_INTERPRETER_INTERPRETER_H
#define XLAC_BACKENDS_INTERPRETER_INTERPRETER_H

#include "xlac/Backends/Common/Executable.h"
#include "xlac/Reference/Bounds.h"

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace xlac {

class Interpreter : public Executable {
public:
  /// Like run(), but also finds how far other back ends may be from each
  /// element. Variables keep their distances from one such run to the next.
  virtual Expected<SmallVector<BoundedTensor>>
  runWithBounds(ArrayRef<Tensor> inputs) = 0;
};

/// Runs `@main` of `module`, in the core dialect after any phase from legalize
/// on. The module must outlive the interpreter and stay unchanged.
std::unique_ptr<Interpreter> createInterpreter(mlir::ModuleOp module);

} // namespace xlac

#endif // XLAC_BACKENDS_INTERPRETER_INTERPRETER_H
