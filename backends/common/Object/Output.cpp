//===- Output.cpp - Writes an LLVM module with its weights ----------------===//

#include "xlac/Backends/Common/Output.h"

#include "xlac/Backends/Common/Optimize.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Object/ELF.h"
#include "llvm/Target/TargetMachine.h"

using namespace xlac;

static constexpr llvm::StringLiteral constantsSection = ".rodata.xlac_weights";
static constexpr uint64_t constantsAlignment = 64;

/// Code on x86-64 reaches 2 GB. Linkers put a section of this name beyond that,
/// and leave room for other models too.
static constexpr llvm::StringLiteral largeSection = ".lrodata.xlac_weights";
static constexpr int64_t leastLargeBytes = int64_t{1} << 29;

static StringRef getSection(const llvm::Module &module,
                            const Program &program) {
  return module.getTargetTriple().isX86() &&
                 program.constantBytes >= leastLargeBytes
             ? largeSection
             : constantsSection;
}

void xlac::writeConstants(const Program &program, llvm::raw_ostream &os) {
  int64_t written = 0;
  for (const PlacedConstant &constant : program.constants) {
    Tensor tensor = toTensor(constant.value);
    os.write_zeros(constant.offset - written);
    os.write(tensor.getBytes().data(), tensor.getByteSize());
    written = constant.offset + tensor.getByteSize();
  }
}

/// As an array of bytes, which LLVM emits several times faster than floats.
static void defineConstants(llvm::Module &module, const Program &program,
                            StringRef bytes) {
  llvm::GlobalVariable *global = module.getNamedGlobal(constantsName);
  // The optimiser may have found that the model has none.
  if (!global)
    return;
  global->replaceInitializer(llvm::ConstantDataArray::getString(
      module.getContext(), bytes, /*AddNull=*/bytes.empty()));
  global->setLinkage(llvm::GlobalValue::PrivateLinkage);
  global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
  if (module.getTargetTriple().isOSBinFormatELF())
    global->setSection(getSection(module, program));
  if (global->getSection() == largeSection)
    global->setCodeModel(llvm::CodeModel::Large);
  global->setAlignment(llvm::Align(constantsAlignment));
}

static void embedConstants(llvm::Module &module, const Program &program) {
  if (program.hasExternalWeights)
    return;
  std::string bytes;
  bytes.reserve(program.constantBytes);
  llvm::raw_string_ostream os(bytes);
  writeConstants(program, os);
  defineConstants(module, program, bytes);
}

/// Without a handler LLVM prints its errors and exits.
static void collectError(const llvm::DiagnosticInfo *diagnostic, void *errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error)
    return;
  llvm::raw_string_ostream os(*static_cast<std::string *>(errors));
  llvm::DiagnosticPrinterRawOStream printer(os);
  diagnostic->print(printer << "\n");
}

Error xlac::generateCode(llvm::Module &module, llvm::TargetMachine &machine,
                         llvm::CodeGenFileType type,
                         llvm::raw_pwrite_stream &os,
                         llvm::MachineModuleInfoWrapperPass *info) {
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, os, nullptr, type,
                                  /*DisableVerify=*/true, info))
    return internalError("LLVM cannot write this kind of file");
  std::string errors;
  module.getContext().setDiagnosticHandlerCallBack(collectError, &errors);
  passes.run(module);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!errors.empty())
    return internalError("LLVM cannot compile the kernels:" + errors);
  return Error::success();
}

/// Makes the section `name` refer to `size` bytes right after `object`.
static void moveToEnd(MutableArrayRef<char> object, StringRef name,
                      uint64_t size) {
  using File = llvm::object::ELF64LEFile;
  File file = cantFail(File::create(StringRef(object.data(), object.size())));
  for (const File::Elf_Shdr &section : cantFail(file.sections())) {
    if (cantFail(file.getSectionName(section)) != name)
      continue;
    auto &header = const_cast<File::Elf_Shdr &>(section);
    header.sh_offset = object.size();
    header.sh_size = size;
    return;
  }
  llvm_unreachable("the placeholder has a section");
}

Error xlac::writeObject(llvm::Module &module, llvm::TargetMachine &machine,
                        const Program &program, llvm::raw_ostream &os) {
  // Passing the weights through LLVM would copy them twice, so it gets a
  // placeholder where the format lets a section lie anywhere in the file. The
  // optimiser, which would read from that, has already run.
  bool appendsConstants = module.getTargetTriple().isOSBinFormatELF();
  if (appendsConstants)
    defineConstants(module, program, "");
  else if (program.constantBytes < INT32_MAX || program.hasExternalWeights)
    embedConstants(module, program);
  else
    return refusal(
        "the weights take 2 GB or more, which only an ELF object can hold");
  SmallVector<char, 0> object;
  llvm::raw_svector_ostream objectStream(object);
  if (Error error = generateCode(
          module, machine, llvm::CodeGenFileType::ObjectFile, objectStream))
    return error;
  if (!appendsConstants || program.constantBytes == 0 ||
      !module.getNamedGlobal(constantsName)) {
    os << object;
    return Error::success();
  }
  object.resize(llvm::alignTo(object.size(), constantsAlignment));
  moveToEnd(object, getSection(module, program), program.constantBytes);
  os.reserveExtraSpace(object.size() + program.constantBytes);
  os << object;
  writeConstants(program, os);
  return Error::success();
}

Error xlac::writeObjectAlone(llvm::Module &module, llvm::TargetMachine &machine,
                             llvm::raw_pwrite_stream &os) {
  // They may be at any distance from the code.
  if (llvm::GlobalVariable *global = module.getNamedGlobal(constantsName)) {
    global->setVisibility(llvm::GlobalValue::DefaultVisibility);
    global->setDSOLocal(false);
  }
  return generateCode(module, machine, llvm::CodeGenFileType::ObjectFile, os);
}

Tensor xlac::gatherConstants(const Program &program) {
  Tensor all = Tensor::allocate(DType::U8, program.constantBytes);
  for (const PlacedConstant &constant : program.constants)
    llvm::copy(toTensor(constant.value).getBytes(),
               all.getMutableBytes().begin() + constant.offset);
  return all;
}

Error xlac::writeCode(llvm::Module &module, llvm::TargetMachine &machine,
                      const Program &program, Format format,
                      llvm::raw_pwrite_stream &os) {
  protectObject(module);
  switch (format) {
  case Format::Object:
    return writeObject(module, machine, program, os);
  case Format::SharedLibrary:
    return writeSharedLibrary(module, machine, program, os);
  case Format::Assembly:
    embedConstants(module, program);
    return generateCode(module, machine, llvm::CodeGenFileType::AssemblyFile,
                        os);
  case Format::LlvmIr:
    embedConstants(module, program);
    module.print(os, nullptr);
    return Error::success();
  }
  llvm_unreachable("unknown format");
}
