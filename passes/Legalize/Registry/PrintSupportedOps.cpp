//===- PrintSupportedOps.cpp - The registry as Markdown -------------------===//

#include "OpRegistry.h"

#include "xlac/Passes/Legalize/Passes.h"

#include "llvm/ADT/StringExtras.h"

namespace xlac {
#define GEN_PASS_DEF_PRINTSUPPORTEDOPSPASS
#include "xlac/Passes/Legalize/Passes.h.inc"
} // namespace xlac

using namespace xlac;
using namespace xlac::legalize;

static std::string asCode(StringRef text) {
  return text.empty() ? "" : ("`" + text.trim() + "`").str();
}

namespace {
struct PrintSupportedOpsPass
    : xlac::impl::PrintSupportedOpsPassBase<PrintSupportedOpsPass> {
  void runOnOperation() override {
    llvm::raw_ostream &os = llvm::outs();
    StringRef family;
    for (const OpDefinition &op : OpRegistry::get().getDefinitions()) {
      if (std::exchange(family, op.family) != op.family)
        os << "\n### " << family
           << "\n\n| Op | Inputs | Attributes |\n|---|---|---|\n";
      os << "| " << llvm::join(llvm::split(op.names, ' '), ", ") << " | "
         << asCode(op.inputs) << " | " << asCode(op.attrs) << " |\n";
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
