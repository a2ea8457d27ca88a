//===- DiagnosticPrinter.h - The handler of a context's diagnostics -------===//

#ifndef XLAC_DRIVER_SUPPORT_DIAGNOSTICPRINTER_H
#define XLAC_DRIVER_SUPPORT_DIAGNOSTICPRINTER_H

#include "mlir/IR/Diagnostics.h"

#include <optional>
#include <vector>

namespace xlac {

/// Prints the diagnostics of a context as they arise, for as long as it lives.
class DiagnosticPrinter {
public:
  explicit DiagnosticPrinter(mlir::MLIRContext *context);

  bool hasSeenError() const { return seenError; }

  /// Drops all but errors from now on, for work that has been done before and
  /// would repeat its notes and warnings.
  void keepOnlyErrors() { keepsOnlyErrors = true; }

  /// Keeps diagnostics back until they are released, for a compilation that may
  /// be given up for another.
  void hold() { held.emplace(); }
  void release();

private:
  void handle(mlir::Diagnostic &diagnostic);

  mlir::ScopedDiagnosticHandler handler;
  bool seenError = false;
  bool keepsOnlyErrors = false;
  std::optional<std::vector<mlir::Diagnostic>> held;
};

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_DIAGNOSTICPRINTER_H
