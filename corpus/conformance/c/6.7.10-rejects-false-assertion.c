// C11 6.7.10: A static assertion that fails is diagnosed, with its message.

_Static_assert(sizeof(char) == 1, "this one holds");
_Static_assert(sizeof(char) == 2, "a char is one byte");
