//===- Target.td - What a module is compiled for --------------------------===//

#ifndef XLAC_DIALECT_CORE_TARGET_TD
#define XLAC_DIALECT_CORE_TARGET_TD

include "xlac/Dialect/Core/CoreBase.td"
include "xlac/Dialect/Core/Precision.td"

// A size or a count that is zero, and left out, if the machine has no such part.
class Core_Figure<string description>
    : DefaultValuedParameter<"int64_t", "0", description>;
class Core_Capability<string description>
    : DefaultValuedParameter<"bool", "false", description>;

def Core_TargetAttr : AttrDef<Core_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "The figures of the machine that a module is compiled for";
  let description = [{
    This is the value of a module's `core.target`, from which passes and kernels
    take the sizes of tiles and splits. It lists what the machine has, and leaves
    out the rest. The back end that compiles the module is named apart from it,
    in `core.backend`, which only chooses the pipeline.

    ```mlir
    #core.target<vector_bytes = 32, vector_registers = 16, fma = true,
                 l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216,
                 instructions = convert_f16|pmaddwd|pmaddubsw>
    #core.target<multiprocessors = 108, shared_bytes = 49152, async_copies = true>
    ```

    Vector registers and the three caches are given together or not at all, and
    so are multiprocessors and shared memory.
  }];
  let parameters = (ins
    Core_Figure<"bytes in a vector register">:$vector_bytes,
    Core_Figure<"vector registers of a core">:$vector_registers,
    Core_Capability<"a multiply and an add can be one instruction">:$fma,
    Core_Figure<"a core's own first data cache">:$l1_bytes,
    Core_Figure<"a core's own second cache">:$l2_bytes,
    Core_Figure<"what a model can keep in the shared cache">:$l3_bytes,
    Core_Figure<"units that each run whole blocks of threads">:$multiprocessors,
    Core_Figure<"the shared memory that a block may use">:$shared_bytes,
    Core_Capability<"shared memory can fill while a block computes">:$async_copies,
    DefaultValuedParameter<"::xlac::Instructions", "::xlac::Instructions::None",
                           "what the vector unit does with narrow numbers">:$instructions
  );
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// The elements of `type` in a vector register.
    int64_t getLanes(DType type) const {
      return getVectorBytes() / getByteWidth(type);
    }

    /// Whether the target has one of `wanted`.
    bool has(Instructions wanted) const {
      return bitEnumContainsAny(getInstructions(), wanted);
    }

    /// Whether kernels that were formed for `other` suit this target too. The
    /// two may differ in what only the emitters adapt to.
    bool suitsKernelsOf(TargetAttr other) const;
  }];
}

def Core_PrecisionAttr : EnumAttr<Core_Dialect, Core_Precision, "precision"> {
  let summary = "What the operands of an f32 product may be rounded to";
  let description = [{
    This is the value of a module's `core.precision`, which `--precision` sets:
    `#core.precision<tf32>`. A module without it has `f32`. Sums are of f32, or
    of i32 for `int8`.
  }];
  let assemblyFormat = "`<` $value `>`";
}

#endif // XLAC_DIALECT_CORE_TARGET_TD
