xlac_tablegen(Dialect/Core/CoreOps.td
  Dialect/Core/CoreDialect.h.inc -gen-dialect-decls
  Dialect/Core/CoreDialect.cpp.inc -gen-dialect-defs
  Dialect/Core/CoreEnums.h.inc -gen-enum-decls
  Dialect/Core/CoreEnums.cpp.inc -gen-enum-defs
  Dialect/Core/CoreAttributes.h.inc -gen-attrdef-decls
  Dialect/Core/CoreOps.h.inc -gen-op-decls
  Dialect/Core/CoreOps.cpp.inc -gen-op-defs
)

xlac_tablegen(Dialect/Core/CoreInterfaces.td
  Dialect/Core/CoreInterfaces.h.inc -gen-op-interface-decls
  Dialect/Core/CoreInterfaces.cpp.inc -gen-op-interface-defs
)

xlac_tablegen(Dialect/Core/Precision.td
  Dialect/Core/Precision.h.inc -gen-enum-decls
  Dialect/Core/Precision.cpp.inc -gen-enum-defs
)

xlac_tablegen(Dialect/Core/Target.td
  Dialect/Core/Target.h.inc -gen-attrdef-decls
)

xlac_tablegen(Dialect/Core/AllAttributes.td
  Dialect/Core/CoreAttributes.cpp.inc -gen-attrdef-defs
)

xlac_tablegen(Dialect/Graph/GraphOps.td
  Dialect/Graph/GraphDialect.h.inc -gen-dialect-decls
  Dialect/Graph/GraphDialect.cpp.inc -gen-dialect-defs
  Dialect/Graph/GraphTypes.h.inc -gen-typedef-decls
  Dialect/Graph/GraphTypes.cpp.inc -gen-typedef-defs
  Dialect/Graph/GraphAttributes.h.inc -gen-attrdef-decls
  Dialect/Graph/GraphAttributes.cpp.inc -gen-attrdef-defs
  Dialect/Graph/GraphOps.h.inc -gen-op-decls
  Dialect/Graph/GraphOps.cpp.inc -gen-op-defs
)

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  Backends/*/Passes.td Passes/*/Passes.td)
foreach(definitions IN LISTS lists)
  cmake_path(GET definitions PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  xlac_tablegen(${definitions}
    ${folder}/Passes.h.inc "-gen-pass-decls -name ${group}")
endforeach()
