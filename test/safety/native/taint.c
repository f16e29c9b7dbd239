/* Tells Valgrind that secrets are undefined, so that it reports each branch and address that depends on one. Prints
 * the number of reports for each request. */
#include <valgrind/memcheck.h>

#include "harness.h"

void pq_declassify(const void *bytes, size_t size) { (void)VALGRIND_MAKE_MEM_DEFINED(bytes, size); }

void examine(void) {
  if (!RUNNING_ON_VALGRIND) die("this program needs Valgrind");
  for (const marked_request *request = requests; request < requests + request_count; request++) {
    load_request(request);
    for (const span *secret = request->secrets; secret < request->secrets + request->secret_count; secret++) {
      (void)VALGRIND_MAKE_MEM_UNDEFINED(arena + secret->offset, secret->length);
    }
    const unsigned before = VALGRIND_COUNT_ERRORS;
    run_request();
    printf("%u\n", VALGRIND_COUNT_ERRORS - before);
  }
}
