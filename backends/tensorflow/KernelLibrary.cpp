//===- KernelLibrary.cpp - Compiled parts as an op ------------------------===//

#include "xlac/Backends/TensorFlow/KernelLibrary.h"

#include "xlac/Backends/Common/Header.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace xlac;
using namespace fmt::literals;

static constexpr char launchText[] = {
#include "xlac/Embedded/Launch.c.inc"
};

/// The last row is there because C has no empty array.
static constexpr char sourceTemplate[] = R"(#include <stddef.h>
#include <stdint.h>
{types}{header}{launch}const char xlac_launch_op[] = "{op}";
const int32_t xlac_part_count = {count};
const struct xlac_part xlac_parts[] = {{
{rows}  {{0}}}};
)";

static constexpr char rowTemplate[] =
    "  {{{0}_workspace_bytes, {0}_init, {0}_run, {0}_error, {0}_describe}},\n";

static StringRef getLaunchSource() { return {launchText, sizeof(launchText)}; }

Expected<std::string> xlac::getLaunchOp(const CompiledParts &parts,
                                        StringRef model) {
  llvm::BLAKE3 hash;
  hash.update(getLaunchSource());
  for (const std::string &path : parts.objects) {
    auto object = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false);
    if (!object)
      return refusal("cannot read '" + path +
                     "': " + object.getError().message());
    hash.update((*object)->getBuffer());
  }
  return ("XlacLaunch_" + model + "_" +
          llvm::toHex(hash.final<8>(), /*LowerCase=*/true))
      .str();
}

Error xlac::writeKernelLibrary(Linker &linker, const CompiledParts &parts,
                               StringRef op, llvm::raw_ostream &os) {
  std::string rows;
  for (const std::string &name : parts.names)
    rows += fmt::format(rowTemplate, name);
  Expected<std::string> source =
      linker.addFile("launch.c", [&](llvm::raw_ostream &file) {
        file << fmt::format(sourceTemplate, "types"_a = getInterfaceTypes(),
                            "header"_a = parts.header,
                            "launch"_a = getLaunchSource(), "op"_a = op,
                            "count"_a = parts.names.size(), "rows"_a = rows);
        return Error::success();
      });
  if (!source)
    return source.takeError();
  // Several models in one process may have the same name.
  SmallVector<std::string> inputs = {
      "-fPIC",          "-O2",           "-fvisibility=hidden",
      "-Wl,-Bsymbolic", "-D_GNU_SOURCE", *source};
  llvm::append_range(inputs, parts.objects);
  inputs.push_back("-ldl");
  return linker.linkSharedLibrary(inputs, os);
}
