//===- Header.h - Writes the C header of a model --------------------------===//

#ifndef XLAC_BACKENDS_COMMON_HEADER_H
#define XLAC_BACKENDS_COMMON_HEADER_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/Support/raw_ostream.h"

namespace xlac {

/// `text` without the characters that could end a comment, open one, form a
/// trigraph or upset a terminal.
std::string escapeForComment(StringRef text);

/// The part of one of xlac's own headers that is copied into those of models.
StringRef getSharedPart(ArrayRef<char> header);

/// What stands for each of `ports` in a macro's name: distinct, and upper case.
std::vector<std::string> getPortWords(ArrayRef<Port> ports);

/// The same for the sizes that the caller gives. One without a name is called
/// after the first axis that has it.
std::vector<std::string> getSizeWords(const Ports &ports);

/// What stands for each of these keys of signatures in the names of functions
/// and, in upper case, of macros. A key that can stand for itself does.
std::vector<std::string> getSignatureWords(ArrayRef<std::string> keys);

/// What the names of an entry's functions start with, in the model `name`.
std::string getEntryName(StringRef name, const ProgramEntry &entry);

/// Refuses signatures that would give two macros one name.
Error checkMacros(const Program &program, StringRef name);

/// Whether the caller gives just one size, which only first axes have.
bool hasBatch(const Ports &ports);

/// For each output, where its sizes start in `output_shapes`; and then where
/// the last ends.
Shape getShapeStarts(const Ports &ports);

/// The C++ type of an element.
StringRef getCxxType(DType type);

/// The parameters of a function that takes an index for each dimension of
/// `shape`, and the offset of that element in terms of them.
std::pair<std::string, std::string> getIndexing(ArrayRef<int64_t> shape);
/// The same for sizes that are expressions.
std::pair<std::string, std::string> getIndexing(ArrayRef<std::string> shape);

/// The declarations that the headers of all models share.
StringRef getInterfaceTypes();

/// `name` is the prefix of the symbols, and `target` says in a comment what
/// they were compiled for. Each of `flags` ends the name of a macro that is 1.
void writeHeader(const Program &program, StringRef name, StringRef target,
                 llvm::raw_ostream &os, ArrayRef<StringRef> flags = {});

/// To follow that header for a CPU: the C++ classes that own the buffers.
void writeRunnerClass(const Program &program, StringRef name,
                      llvm::raw_ostream &os);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_HEADER_H
