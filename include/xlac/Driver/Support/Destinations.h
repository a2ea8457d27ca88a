//===- Destinations.h - Where a command may write -------------------------===//
//
// A command never writes over one of its inputs, nor twice to one path. It
// replaces a file that the command line does not name only if that is empty or
// xlac wrote it.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DRIVER_SUPPORT_DESTINATIONS_H
#define XLAC_DRIVER_SUPPORT_DESTINATIONS_H

#include "xlac/Support/LLVM.h"

#include <string>
#include <vector>

namespace xlac {

class OutputFiles;

/// A file that a command is to write.
struct Destination {
  std::string path;
  /// The option that decides the path.
  std::string option;
  /// Whether the user has written out the path. Otherwise xlac derived it.
  bool isNamed = false;
};

/// The files that a command knows in advance that it will write.
class Destinations {
public:
  /// Adds the path that the user has given to `option`, unless it is empty.
  void addNamed(StringRef path, StringRef option);
  /// Adds a path that xlac has derived from `option`.
  void addDerived(const Twine &path, StringRef option);

  /// Adds an input besides the files of the model.
  void protect(StringRef path) { otherInputs.emplace_back(path); }

  /// The error names the first file that may not be written. `modelFiles` are
  /// those of the model, which comes first, and of its values.
  Error check(ArrayRef<std::string> modelFiles) const;

  /// Also checks those of `files` that only the compilation has shown to be
  /// needed, and commits them all.
  Error commit(OutputFiles &files, ArrayRef<std::string> modelFiles) const;

private:
  std::vector<Destination> destinations;
  std::vector<std::string> otherInputs;
};

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_DESTINATIONS_H
