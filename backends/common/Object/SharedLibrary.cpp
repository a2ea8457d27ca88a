//===- SharedLibrary.cpp - Links with the system's C compiler -------------===//

#include "xlac/Backends/Common/Linker.h"
#include "xlac/Backends/Common/Output.h"

#include "llvm/Target/TargetMachine.h"

using namespace xlac;

Error xlac::writeSharedLibrary(llvm::Module &module,
                               llvm::TargetMachine &machine,
                               const Program &program, llvm::raw_ostream &os) {
  auto linker =
      Linker::create(machine.getTargetTriple(), "linking a shared library",
                     "write a .o file instead");
  if (!linker)
    return linker.takeError();
  Expected<std::string> object =
      (*linker)->addFile("model.o", [&](llvm::raw_ostream &file) {
        return writeObject(module, machine, program, file);
      });
  if (!object)
    return object.takeError();
  return (*linker)->linkSharedLibrary(*object, os);
}
