#include "suites/dejagnu/tcl.hpp"

#include "support/files.hpp"

#include <tcl.h>

#include <memory>
#include <mutex>

namespace shakedown {
namespace {

constexpr int max_seconds = 10;

void start_tcl() {
  static std::once_flag started;
  std::call_once(started, Tcl_FindExecutable, nullptr);
}

using Object = std::unique_ptr<Tcl_Obj, void (*)(Tcl_Obj*)>;

Object object_of(const std::string& text) {
  Tcl_Obj* object = Tcl_NewStringObj(text.data(), static_cast<int>(text.size()));
  Tcl_IncrRefCount(object);
  return {object, [](Tcl_Obj* held) { Tcl_DecrRefCount(held); }};
}

struct Call {
  TclScript& script;
  std::exception_ptr error{};
};

int call_command(ClientData data, Tcl_Interp* interpreter, int count, const char** words) {
  Call& call = *static_cast<Call*>(data);
  try {
    Tcl_SetObjResult(interpreter,
                     object_of(call.script.command(std::vector<std::string>(words + 1, words + count))).get());
    return TCL_OK;
  } catch (...) {
    call.error = std::current_exception();
    return TCL_ERROR;
  }
}

} // namespace

std::vector<std::string> tcl_list(const std::string& text) {
  start_tcl();
  int count = 0;
  const char** elements = nullptr;
  if (Tcl_SplitList(nullptr, text.c_str(), &count, &elements) != TCL_OK)
    throw Error("'" + excerpt(text, 1) + "' is not a Tcl list");
  Arguments words(elements, elements + count);
  Tcl_Free(reinterpret_cast<char*>(elements));
  return words;
}

std::size_t count_matches(const std::string& pattern, const std::string& text, std::size_t most) {
  start_tcl();
  const Object source = object_of(pattern), subject = object_of(text);
  Tcl_RegExp expression = Tcl_GetRegExpFromObj(nullptr, source.get(), TCL_REG_ADVANCED);
  if (expression == nullptr)
    throw Error("'" + excerpt(pattern, 1) + "' is not a regular expression");
  std::size_t count = 0;
  for (long offset = 0; count < most && offset <= Tcl_GetCharLength(subject.get()) &&
                        Tcl_RegExpExecObj(nullptr, expression, subject.get(), static_cast<int>(offset), 1,
                                          offset > 0 ? TCL_REG_NOTBOL : 0) == 1;
       ++count) {
    Tcl_RegExpInfo found;
    Tcl_RegExpGetInfo(expression, &found);
    offset += std::max(found.matches[0].end, 1L);
  }
  return count;
}

std::string TclScript::run() {
  start_tcl();
  const std::unique_ptr<Tcl_Interp, decltype(&Tcl_DeleteInterp)> owner(Tcl_CreateInterp(), &Tcl_DeleteInterp);
  Tcl_Interp* interpreter = owner.get();
  Tcl_MakeSafe(interpreter);
  Tcl_Time deadline;
  Tcl_GetTime(&deadline);
  deadline.sec += max_seconds;
  Tcl_LimitSetTime(interpreter, &deadline);
  Tcl_LimitTypeSet(interpreter, TCL_LIMIT_TIME);
  Call call{*this};
  Tcl_CreateCommand(interpreter, "unknown", call_command, &call, nullptr);
  for (const auto& [name, value] : variables)
    Tcl_SetVar(interpreter, name.c_str(), value.c_str(), TCL_GLOBAL_ONLY);
  const int code = Tcl_EvalEx(interpreter, text.c_str(), -1, TCL_EVAL_GLOBAL);
  if (call.error)
    std::rethrow_exception(call.error);
  std::string result = Tcl_GetStringResult(interpreter);
  if (code != TCL_OK)
    throw Error(result);
  for (auto& [name, value] : variables)
    if (const char* now = Tcl_GetVar(interpreter, name.c_str(), TCL_GLOBAL_ONLY))
      value = now;
  return result;
}

} // namespace shakedown
