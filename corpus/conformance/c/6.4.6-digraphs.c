// C11 6.4.6: Digraphs are the tokens that they stand for, but keep their spelling.

#include <assert.h>
#include <string.h>

%:define TEXT(x) %:x
%:define JOIN(a, b) a %:%: b

int main(void) <%
  int items<:2:> = <%3, 4%>;
  assert(items<:1] == 4);
  assert(JOIN(1, 2) == 12);
  assert(strcmp(TEXT(<:), "<:") == 0);
%>
