//===- Diagnostics.h - Messages and exit statuses -------------------------===//

#ifndef XLAC_DRIVER_SUPPORT_DIAGNOSTICS_H
#define XLAC_DRIVER_SUPPORT_DIAGNOSTICS_H

#include "xlac/Support/Error.h"

#include "mlir/IR/Diagnostics.h"

#include <string>

namespace xlac {

/// `text` with `\xNN` for each byte that a terminal might act on, since names
/// come from the model.
std::string escape(StringRef text);

/// `text` as JSON can hold it: with a replacement for each invalid byte.
std::string toUtf8(StringRef text);

/// The text, after the name of the node that it is about.
std::string getMessage(const mlir::Diagnostic &diagnostic);

/// Prints that to standard error.
void print(const mlir::Diagnostic &diagnostic);

void printMessage(StringRef severity, const Twine &message);

/// All that those two have printed.
std::string &getTranscript();

/// Prints `error` unless its message is empty, and returns its status.
ExitStatus report(Error error);

/// Makes crashes, LLVM's fatal errors and a lack of memory remove unfinished
/// files and exit with a message and a status.
void installFailureHandlers(ArrayRef<char *> arguments);

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_DIAGNOSTICS_H
