//===- CoreAttributes.td - Attributes of the core dialect -----------------===//

#ifndef XLAC_DIALECT_CORE_COREATTRIBUTES_TD
#define XLAC_DIALECT_CORE_COREATTRIBUTES_TD

include "xlac/Dialect/Core/CoreBase.td"

def Core_BufferAttr : AttrDef<Core_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "Where a tensor is stored";
  let description = [{
    `position` is the slot of an input or output, and otherwise an offset in
    bytes: `#core.buffer<output 0>`, `#core.buffer<arena 4096>`.
  }];
  let parameters = (ins EnumParameter<Core_Space>:$space, "int64_t":$position);
  let assemblyFormat = "`<` $space $position `>`";
}

#endif // XLAC_DIALECT_CORE_COREATTRIBUTES_TD
