//===- Depfile.cpp - The inputs of a compilation as a Make rule -----------===//

#include "Depfile.h"

#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace xlac;
namespace path = llvm::sys::path;

static void printMakePath(llvm::raw_ostream &os, StringRef file) {
  for (char c : file) {
    if (c == '$')
      os << '$';
    else if (c == ' ' || c == '#' || c == ':')
      os << '\\';
    os << c;
  }
}

/// Whether xlac has chosen the checkpoint, or `modelFile`, within a folder.
static bool isSearched(const Options &options, StringRef modelFile) {
  return llvm::sys::fs::is_directory(options.checkpoint) ||
         (modelFile.consume_front(options.model) &&
          path::has_parent_path(modelFile.ltrim('/')));
}

Error xlac::addDepfile(OutputFiles &files, const CompileOptions &options,
                       ArrayRef<std::string> inputs) {
  SmallVector<StringRef> paths = {options.output};
  llvm::append_range(paths, inputs);
  for (StringRef file : paths)
    if (file.find_first_of("\n\r\t") != StringRef::npos)
      return refusal("a Make rule cannot name '" + file + "'; rename the file");
  return files.add(options.depfile, [&](llvm::raw_ostream &os) {
    printMakePath(os, paths.front());
    os << ':';
    for (StringRef file : llvm::drop_begin(paths))
      printMakePath(os << ' ', file);
    os << '\n';
    // Training deletes old checkpoints and exports. A rule for each file keeps
    // Make from stopping when it is gone.
    if (isSearched(options, inputs.front()))
      for (StringRef file : inputs) {
        printMakePath(os, file);
        os << ":\n";
      }
  });
}
