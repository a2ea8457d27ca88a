# Only `tools/dev lint` builds this, so nothing else needs clang's headers. The
# symbols that it uses are those of the clang-tidy that loads it.
add_library(xlac-tidy-plugin MODULE EXCLUDE_FROM_ALL ProjectScope.cpp)
set_target_properties(xlac-tidy-plugin PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lint
)
