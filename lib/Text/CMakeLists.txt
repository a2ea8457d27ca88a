include(Runtime)

set(library
  Library/Case.c
  Library/Cutting.c
  Library/Format.c
  Library/Parse.c
  Library/Reading.c
  Library/Regex.c
  Library/SipHash.c
  Library/Writing.c
)
xlac_embed_runtime(Text SOURCES ${library} ARCHITECTURES x86_64 aarch64 riscv64)

add_library(XlacTextLibrary STATIC ${library})

add_xlac_library(XlacText
  CaseTable.cpp
  Functions.cpp
  Regex/Automaton.cpp
  Regex/CharacterClass.cpp
  Regex/Parser.cpp
  Regex/Program.cpp
  Regex/Syntax.cpp
  Regex/Table.cpp
  LINK XlacSupport XlacTextLibrary ICU::uc
)
