//===- PartitionOutputs.cpp - Compiling the parts of a model --------------===//

#include "xlac/Driver/Partition/PartitionOutputs.h"

#include "xlac/Backends/Common/Header.h"
#include "xlac/Backends/TensorFlow/KernelLibrary.h"
#include "xlac/Driver/Partition/PartitionedModel.h"
#include "xlac/Driver/Report/Report.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

static std::string getPartName(StringRef model, size_t index) {
  return (model + "_" + Twine(index)).str();
}

static std::string quote(StringRef name) {
  return "\"" + escapeForComment(name) + "\"";
}

/// The comment that starts the header: how the parts fit into the graph.
static void describe(const Partition &partition, StringRef model,
                     llvm::raw_ostream &os) {
  graph::FuncOp entry = partition.entry;
  os << "/* " << model
     << ": partitioned by xlac. Each part is an entry point of its own, and\n"
        "   comes after those that it depends on.\n\n";
  auto listKeys = [&](StringRef kind, ArrayAttr keys, ValueRange tensors) {
    for (auto [key, tensor] :
         llvm::zip_first(keys.getAsValueRange<StringAttr>(), tensors))
      os << "   " << kind << ' ' << quote(key) << " is "
         << quote(getTensorName(tensor)) << '\n';
  };
  listKeys("feed", entry.getFeedsAttr(), entry.getBody()->getArguments());
  listKeys("fetch", entry.getFetchesAttr(),
           entry.getBody()->getTerminator()->getOperands());

  auto listPorts = [&](StringRef verb, ArrayRef<Part::Port> ports) {
    for (auto [tensor, type] : ports)
      os << "     " << verb << ' ' << quote(getTensorName(tensor)) << ": "
         << formatType(getDType(type), type.getShape()) << '\n';
  };
  for (auto [index, part] : llvm::enumerate(partition.parts)) {
    os << "\n   " << getPartName(model, index) << '\n';
    listPorts("takes", part.inputs);
    listPorts("gives", part.outputs);
  }

  if (!partition.outside.empty())
    os << "\n   Not compiled:\n";
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (const auto *found = partition.outside.find(node);
        found != partition.outside.end())
      os << "     " << quote(getNodeName(node.getLoc())) << " ("
         << escapeForComment(node.getOp())
         << "): " << escapeForComment(found->second) << '\n';
  os << "*/\n\n#define " << model.upper() << "_PART_COUNT "
     << partition.parts.size() << '\n';
}

static Error compileParts(Compilation &compilation,
                          const PartitionedModel &parts, StringRef model,
                          Linker &linker, CompiledParts &compiled) {
  llvm::raw_string_ostream header(compiled.header);
  describe(parts.partition, model, header);
  for (auto [index, module] : llvm::enumerate(parts.modules)) {
    StringRef name = compiled.names.emplace_back(getPartName(model, index));
    auto write = [&](llvm::raw_fd_ostream &os) {
      return compilation.getGenerator().compile(*module, name, Format::Object,
                                                os, header << '\n');
    };
    if (Error error = linker.addFile("part" + Twine(index) + ".o", write)
                          .moveInto(compiled.objects.emplace_back()))
      return error;
  }
  return Error::success();
}

static Error linkParts(Linker &linker, const CompiledParts &compiled,
                       Format format, llvm::raw_ostream &code) {
  std::vector<std::string> inputs = compiled.objects;
  // The compiler wants an input.
  if (inputs.empty())
    inputs = {"-xc", "/dev/null"};
  if (format == Format::SharedLibrary)
    return linker.linkSharedLibrary(inputs, code);
  llvm::append_values(inputs, "-r", "-nostdlib");
  return linker.run(inputs, code);
}

static void noteParts(const Partition &partition) {
  size_t compiled = 0, parts = partition.parts.size();
  for (const Part &part : partition.parts)
    compiled += part.nodes.size();
  Location loc = partition.entry->getLoc();
  if (parts == 0)
    emitWarning(loc, "no node could be compiled; the header says why");
  else
    emitRemark(loc) << "compiled " << compiled << " of "
                    << compiled + partition.outside.size() << " nodes in "
                    << parts << (parts == 1 ? " part" : " parts")
                    << (partition.outside.empty()
                            ? ""
                            : "; the header says why the others are left");
}

Error xlac::addPartitionOutputs(Compilation &compilation,
                                const CompileOptions &options, Format format,
                                llvm::raw_ostream &code, OutputFiles &files) {
  Expected<PartitionedModel> parts = PartitionedModel::of(compilation, options);
  if (!parts)
    return parts.takeError();
  const Partition &partition = parts->partition;
  if (options.wantsReports()) {
    Expected<cost::Estimate> predicted = parts->estimate(options);
    if (!predicted)
      return predicted.takeError();
    if (Error error = addReports(files, options, *predicted))
      return error;
  }
  auto linker = Linker::create(
      llvm::Triple(compilation.getGenerator().getTriple()), "--partition");
  if (!linker)
    return linker.takeError();
  CompiledParts compiled;
  if (Error error =
          compileParts(compilation, *parts, options.name, **linker, compiled))
    return error;
  Expected<std::string> op = getLaunchOp(compiled, options.name);
  if (!op)
    return op.takeError();

  if (Error error = files.addFallible(
          getSibling(options.output, "tf.pb"), [&](llvm::raw_ostream &os) {
            return writeRemainder(*compilation.getSource(), partition.entry,
                                  partition.parts, partition.constants,
                                  partition.loading, *op, os);
          }))
    return error;
  if (Error error = files.addFallible(
          getSibling(options.output, "tf.so"), [&](llvm::raw_ostream &os) {
            return writeKernelLibrary(**linker, compiled, *op, os);
          }))
    return error;
  if (Error error = linkParts(**linker, compiled, format, code))
    return error;
  noteParts(partition);
  return files.add(getSibling(options.output, "h"),
                   [&](llvm::raw_ostream &os) { os << compiled.header; });
}
