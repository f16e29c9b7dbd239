/* A program that has Node as libnode.dll, and so exports none of Node-API itself. It starts the addon that it is given.
 * With LIBNODE defined, this file is the stand-in for that library. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#ifdef LIBNODE
__declspec(dllexport) void reached(void) {
  puts("the addon called libnode.dll");
  exit(0);
}
#else
int main(int argc, char **argv) {
  if (argc != 2 || LoadLibraryA("libnode.dll") == NULL) return 1;
  void (*start)(void *env, void *exports) =
      (void (*)(void *, void *))GetProcAddress(LoadLibraryA(argv[1]), "napi_register_module_v1");
  if (start != NULL) start(NULL, NULL);
  return 1;
}
#endif
