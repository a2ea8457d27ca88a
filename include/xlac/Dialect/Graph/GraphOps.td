//===- GraphOps.td - TensorFlow's graph, as it is -------------------------===//

#ifndef XLAC_DIALECT_GRAPH_GRAPHOPS_TD
#define XLAC_DIALECT_GRAPH_GRAPHOPS_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"

def Graph_Dialect : Dialect {
  let name = "graph";
  let cppNamespace = "::xlac::graph";
  let summary = "A TensorFlow graph with no meaning given to its ops";
  let description = [{
    The graph is `graph.func @main`, and each function of its library is
    another `graph.func`. A node's location is a NameLoc with its name.

    | TensorFlow attribute | In `attrs` |
    |---|---|
    | int, float, bool, string | i64, f32, bool and string attributes |
    | type | a type attribute: an element type, or `!graph.opaque` |
    | shape | `#graph.shape` |
    | tensor | an elements attribute |
    | function | a symbol reference |
    | list | an array of those |
    | anything that cannot be read | `#graph.invalid` |
  }];
  let hasOperationAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Graph_TensorType : TypeDef<Graph_Dialect, "Tensor"> {
  let mnemonic = "tensor";
  let summary = "a tensor of unknown type and shape";
}

def Graph_ControlType : TypeDef<Graph_Dialect, "Control"> {
  let mnemonic = "control";
  let summary = "the fact that a node has run";
}

def Graph_OpaqueType : TypeDef<Graph_Dialect, "Opaque"> {
  let mnemonic = "opaque";
  let summary = "an element type that the core dialect lacks, as `DT_VARIANT`";
  let parameters = (ins StringRefParameter<>:$tensorFlowName);
  let assemblyFormat = "`<` $tensorFlowName `>`";
}

def Graph_ShapeAttr : AttrDef<Graph_Dialect, "Shape"> {
  let mnemonic = "shape";
  let summary = "A partly known shape";
  let description = [{
    -1 is an unknown size: `#graph.shape<[-1, 3]>`. `#graph.shape<>` has unknown
    rank.
  }];
  let parameters = (ins OptionalParameter<"::mlir::DenseI64ArrayAttr">:$dims);
  let hasCustomAssemblyFormat = 1;
}

def Graph_InvalidAttr : AttrDef<Graph_Dialect, "Invalid"> {
  let mnemonic = "invalid";
  let summary = "An attribute that could not be read, and why";
  let description = [{ It is an error only if a fetch needs its node. }];
  let parameters = (ins StringRefParameter<>:$reason);
  let assemblyFormat = "`<` $reason `>`";
}

def Graph_BoundaryAttr : AttrDef<Graph_Dialect, "Boundary"> {
  let mnemonic = "boundary";
  let summary = "An edge between two clusters, and why they are not one";
  let description = [{
    It names the nodes at the two ends of the edge:
    `#graph.boundary<"a" -> "c", "a path between them runs through 'b'">`.
  }];
  let parameters = (ins "::mlir::StringAttr":$from, "::mlir::StringAttr":$to,
                        "::mlir::StringAttr":$reason);
  let assemblyFormat = "`<` $from `->` $to `,` $reason `>`";
}

def Graph_FuncOp : Op<Graph_Dialect, "func", [Symbol, IsolatedFromAbove,
    SingleBlock, RegionKindInterface, HasOnlyGraphRegion]> {
  let summary = "The graph, a cluster of it, or a function of its library";
  let description = [{
    As imported, nodes are in file order and may form cycles. After `prune` they
    are in dependency order, and `@main` has an argument for each feed and
    returns each fetch; `feeds` and `fetches` hold their names, and
    `feed_types` the static tensor type of each feed. The function of a cluster
    has the same three attributes, so it is a graph in its own right.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       OptionalAttr<StrArrayAttr>:$feeds,
                       OptionalAttr<TypeArrayAttr>:$feed_types,
                       OptionalAttr<StrArrayAttr>:$fetches);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$sym_name attr-dict-with-keyword $region";
  let extraClassDeclaration = [{
    /// Whether it holds nodes of the graph itself, as `@main` and its clusters
    /// do, and is not a function of the library.
    bool isTopLevel() { return getSymName() == entryName || getFetches(); }
  }];
}

def Graph_NodeOp : Op<Graph_Dialect, "node",
    [AttrSizedOperandSegments, HasParent<"FuncOp">]> {
  let summary = "One node";
  let description = [{
    It has as many outputs as the graph refers to, which may be fewer than its
    op gives, and then its control result:

    ```mlir
    %y, %ran = graph.node "MatMul"(%a, %b) after(%c) {transpose_a = true} -> 1
    ```
  }];
  let arguments = (ins StrAttr:$op, Variadic<Graph_TensorType>:$inputs,
                       Variadic<Graph_ControlType>:$after,
                       DictionaryAttr:$attrs);
  let results = (outs Variadic<Graph_TensorType>:$outputs,
                      Graph_ControlType:$control);
  let assemblyFormat = [{
    $op `(` $inputs `)` (`after` `(` $after^ `)`)? $attrs `->`
    custom<OutputCount>(type($outputs)) attr-dict
  }];
}

def Graph_LaunchOp : Op<Graph_Dialect, "launch", [AttrSizedOperandSegments,
    HasParent<"FuncOp">, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a cluster";
  let description = [{
    It stands in `@main` for the nodes that `cluster` has moved into `callee`,
    and has a result for each operand of that function's `graph.return`:

    ```mlir
    %y, %ran = graph.launch @cluster_0(%x) after(%c)
        -> (!graph.tensor, !graph.control)
    ```

    `output_types` holds the static type of each tensor that it gives, if those
    have been worked out; `none` is an unknown type. `boundaries` holds one edge
    from each other cluster that this one depends on directly.
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee,
      Variadic<Graph_TensorType>:$inputs, Variadic<Graph_ControlType>:$after,
      OptionalAttr<TypeArrayAttr>:$output_types,
      OptionalAttr<TypedArrayAttrBase<Graph_BoundaryAttr,
                                      "array of boundaries">>:$boundaries);
  let results = (outs
      Variadic<AnyTypeOf<[Graph_TensorType, Graph_ControlType]>>:$results);
  let assemblyFormat = [{
    $callee `(` $inputs `)` (`after` `(` $after^ `)`)?
    (`->` ` ` `(` type($results)^ `)`)? attr-dict
  }];
  let hasVerifier = 1;
}

def Graph_ReturnOp : Op<Graph_Dialect, "return",
    [AttrSizedOperandSegments, HasParent<"FuncOp">, Terminator]> {
  let summary = "The results, and the nodes that must run for their effects";
  let arguments = (ins Variadic<Graph_TensorType>:$values,
                       Variadic<Graph_ControlType>:$after);
  let assemblyFormat = "`(` $values `)` (`after` `(` $after^ `)`)? attr-dict";
}

#endif // XLAC_DIALECT_GRAPH_GRAPHOPS_TD
