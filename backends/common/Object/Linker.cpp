//===- Linker.cpp - The system's C compiler -------------------------------===//

#include "xlac/Backends/Common/Linker.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace xlac;

static SmallVector<std::string> getCompilerNames(const llvm::Triple &triple) {
  llvm::Triple host(llvm::sys::getProcessTriple());
  if (triple.getArch() == host.getArch() && triple.getOS() == host.getOS())
    return {"cc", "gcc", "clang"};
  return {
      (triple.getArchName() + "-" + triple.getOSAndEnvironmentName() + "-gcc")
          .str()};
}

/// The options that give C code what protectObject() gives to a module.
static SmallVector<StringRef> getProtection(const llvm::Triple &triple) {
  if (!triple.isOSBinFormatELF())
    return {};
  if (triple.isX86())
    return {"-fcf-protection=full"};
  // Outlined atomics come from a library that may have no protection.
  if (triple.isAArch64())
    return {"-mbranch-protection=standard", "-mno-outline-atomics"};
  return {};
}

Expected<std::unique_ptr<Linker>> Linker::create(const llvm::Triple &triple,
                                                 StringRef purpose,
                                                 StringRef remedy) {
  SmallVector<std::string> names = getCompilerNames(triple);
  for (const std::string &name : names) {
    llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
    if (!program)
      continue;
    llvm::SmallString<128> folder;
    if (std::error_code code =
            llvm::sys::fs::createUniqueDirectory("xlac", folder))
      return refusal("cannot create a temporary folder: " + code.message() +
                     "; set TMPDIR to a folder that can be written");
    return std::unique_ptr<Linker>(
        new Linker(triple, *program, folder.str().str()));
  }
  return refusal(purpose + " needs a C compiler, and there is no " +
                 llvm::join(names, " or ") + " on the PATH; install one" +
                 (remedy.empty() ? "" : ", or ") + remedy);
}

Linker::~Linker() { std::ignore = llvm::sys::fs::remove_directories(folder); }

Expected<std::string>
Linker::addFile(const Twine &name,
                function_ref<Error(llvm::raw_fd_ostream &)> write) {
  std::string path = (folder + "/" + name).str();
  std::error_code code;
  llvm::raw_fd_ostream os(path, code);
  if (!code) {
    Error error = write(os);
    os.close();
    code = os.error();
    os.clear_error();
    if (error)
      return error;
  }
  if (code)
    return refusal("cannot write '" + path + "': " + code.message());
  return path;
}

Error Linker::run(ArrayRef<std::string> arguments, llvm::raw_ostream &os) {
  std::string output = folder + "/linked", log = folder + "/log";
  SmallVector<StringRef> command = {program, "-o", output};
  llvm::append_range(command, getProtection(triple));
  llvm::append_range(command, arguments);
  std::string reason;
  if (llvm::sys::ExecuteAndWait(program, command, std::nullopt,
                                {StringRef(), log, log}, 0, 0, &reason) != 0) {
    if (auto text = llvm::MemoryBuffer::getFile(log))
      reason += (*text)->getBuffer().rtrim();
    return refusal("'" + program + "' could not link the model: " + reason);
  }
  auto bytes = llvm::MemoryBuffer::getFile(output, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  if (!bytes)
    return refusal("cannot read what '" + program +
                   "' linked: " + bytes.getError().message());
  os << (*bytes)->getBuffer();
  return Error::success();
}

Error Linker::linkSharedLibrary(ArrayRef<std::string> inputs,
                                llvm::raw_ostream &os) {
  // Nothing needs the start files. They would bring mutable globals, and on
  // some systems they lack landing pads.
  SmallVector<std::string> arguments = {"-shared", "-nostartfiles"};
  llvm::append_range(arguments, inputs);
  arguments.push_back("-lm");
  return run(arguments, os);
}
