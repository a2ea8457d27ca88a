//===- Cache.h - The results of earlier compilations ----------------------===//

#ifndef XLAC_DRIVER_CACHE_CACHE_H
#define XLAC_DRIVER_CACHE_CACHE_H

#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Pipeline/Compilation.h"
#include "xlac/Driver/Support/OutputFiles.h"

namespace xlac {

/// What `--cache-dir` has, or could have, for one compilation. Whatever goes
/// wrong with it costs only time.
class CacheEntry {
public:
  /// Nothing if the compilation is not one to cache, or cannot read its files.
  static std::optional<CacheEntry> of(Compilation &compilation,
                                      const CompileOptions &options);

  /// If the entry is there and whole, writes the main output to `output`, adds
  /// the others to `files`, repeats the notes, and returns true.
  Expected<bool> restore(llvm::raw_ostream &output, OutputFiles &files) const;

  /// Keeps `files`, of which the first is the main output.
  Error store(OutputFiles &files) const;

  ArrayRef<std::string> getInputFiles() const { return inputFiles; }

private:
  CacheEntry(Compilation &compilation, const CompileOptions &options)
      : compilation(&compilation), options(&options) {}

  /// Empty if a file cannot be read.
  std::string findPath() const;

  Compilation *compilation;
  const CompileOptions *options;
  std::vector<std::string> inputFiles;
  /// All that decides the result, but for the content of those files.
  std::string settings;
  std::string path;
};

} // namespace xlac

#endif // XLAC_DRIVER_CACHE_CACHE_H
