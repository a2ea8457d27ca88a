//===- DiagnosticPrinter.cpp - The handler of a context's diagnostics -----===//

#include "xlac/Driver/Support/DiagnosticPrinter.h"

#include "xlac/Driver/Support/Diagnostics.h"

using namespace mlir;
using namespace xlac;

DiagnosticPrinter::DiagnosticPrinter(MLIRContext *context)
    : handler(context, [this](Diagnostic &diagnostic) { handle(diagnostic); }) {
  context->printOpOnDiagnostic(false);
}

void DiagnosticPrinter::handle(Diagnostic &diagnostic) {
  bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
  seenError |= isError;
  if (keepsOnlyErrors && !isError)
    return;
  if (held)
    held->push_back(std::move(diagnostic));
  else
    print(diagnostic);
}

void DiagnosticPrinter::release() {
  if (auto diagnostics = std::exchange(held, std::nullopt))
    for (const Diagnostic &diagnostic : *diagnostics)
      print(diagnostic);
}
