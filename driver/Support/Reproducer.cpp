//===- Reproducer.cpp - A script that repeats a run which met a bug -------===//

#include "Reproducer.h"

#include "xlac/Version.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

#include <cstdlib>
#include <sys/stat.h>
#include <unistd.h>

using namespace xlac;

static constexpr llvm::StringLiteral extension = ".sh";

namespace {
struct Script {
  /// `path` is a pattern for mkstemps.
  std::string path, text;
};
} // namespace

static Script &getScript() {
  static Script script;
  return script;
}

static std::string quote(StringRef word) {
  std::string quoted = "'";
  for (char c : word)
    quoted += c == '\'' ? StringRef("'\\''") : StringRef(&c, 1);
  return quoted + "'";
}

void reproducer::prepare(ArrayRef<char *> arguments) {
  llvm::SmallString<128> path, folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
  llvm::sys::path::append(path, "xlac-bug-XXXXXX" + extension);
  std::ignore = llvm::sys::fs::current_path(folder);

  Script &script = getScript();
  script.path = path.str();
  llvm::raw_string_ostream os(script.text);
  os << "#!/bin/sh\n# This met a bug in xlac " XLAC_VERSION
        " (LLVM " LLVM_VERSION_STRING "), on a "
     << llvm::sys::getHostCPUName()
     << ".\n# A report needs this script and the files that it names.\ncd "
     << quote(folder) << " &&\nexec";
  for (StringRef argument : arguments)
    os << ' ' << quote(argument);
  os << " \"$@\"\n";
}

void reproducer::write() {
  Script &script = getScript();
  int file = mkstemps(script.path.data(), extension.size());
  if (file < 0)
    return;
  bool isWhole = ::write(file, script.text.data(), script.text.size()) ==
                     std::ssize(script.text) &&
                 fchmod(file, S_IRWXU) == 0;
  close(file);
  if (isWhole)
    llvm::errs() << "xlac: note: the reproducer is " << script.path << '\n';
  else
    unlink(script.path.c_str());
}
