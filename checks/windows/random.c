// Wine 8 lacks bcryptprimitives.dll, from which Rust's standard library takes its random bytes.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T len) {
    return RtlGenRandom(bytes, (ULONG)len);
}
