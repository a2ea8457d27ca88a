add_xlac_library(XlacSchedule
  ArenaLayout.cpp
  AssignBuffers.cpp
  Copies.cpp
  InsertCopies.cpp
  Interference.cpp
  Phase.cpp
  ProtectUpdates.cpp
  Schedule.cpp
  Structure.cpp
  LINK XlacAnalysis XlacCoreDialect
)
