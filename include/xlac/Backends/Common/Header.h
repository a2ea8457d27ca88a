//===- Header.h - Writes the C header of a model --------------------------===//

#ifndef XLAC_BACKENDS_COMMON_HEADER_H
#define XLAC_BACKENDS_COMMON_HEADER_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/Support/raw_ostream.h"

namespace xlac {

/// `text` without the characters that could end a comment, open one, form a
/// trigraph or upset a terminal.
std::string escapeForComment(StringRef text);

/// The declarations that the headers of all models share.
StringRef getInterfaceTypes();

/// `name` is the prefix of the symbols, and `target` says in a comment what
/// they were compiled for. Each of `flags` ends the name of a macro that is 1.
void writeHeader(const Program &program, StringRef name, StringRef target,
                 llvm::raw_ostream &os, ArrayRef<StringRef> flags = {});

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_HEADER_H
