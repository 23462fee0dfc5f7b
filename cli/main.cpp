#include "cli/commands.hpp"

int main(int argc, char** argv) { return shakedown::run_command_line(argc, argv); }
