find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL
)
add_dependencies(check xlac-opt xlac-sim)
if(TARGET xlac)
  add_dependencies(check xlac)
endif()

add_subdirectory(Analysis)
add_subdirectory(Fuzz)
