add_executable(import-survey import_survey.cpp)
target_link_libraries(import-survey PRIVATE oracles warnings)

find_package(benchmark REQUIRED)
add_executable(micro micro.cpp)
target_link_libraries(micro PRIVATE engine benchmark::benchmark warnings)
add_executable(replay-worker replay_worker.cpp)
target_link_libraries(replay-worker PRIVATE farm warnings)
