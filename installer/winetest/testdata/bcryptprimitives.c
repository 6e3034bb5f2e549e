// What Wine 8 lacks for running Go programs. Go's runtime loads this library at start, so every Go
// program in the test prefix gets both repairs. It is never shipped.
#include <string.h>
#include <windows.h>
#include <winternl.h>

BOOLEAN NTAPI SystemFunction036(void *buffer, ULONG size);

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T size) {
  return SystemFunction036(buffer, size);
}

static NTSTATUS(NTAPI *wineSetInformation)(HANDLE, void *, void *, ULONG, ULONG);

// Wine answers STATUS_NOT_IMPLEMENTED for FileDispositionInformationEx and FileRenameInformationEx.
// Go only falls back to the older calls on STATUS_INVALID_INFO_CLASS, as older Windows answers.
static NTSTATUS NTAPI setInformation(HANDLE file, void *status, void *info, ULONG size, ULONG class) {
  NTSTATUS result = wineSetInformation(file, status, info, size, class);
  return result == (NTSTATUS)0xC0000002 ? (NTSTATUS)0xC0000003 : result;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  BYTE *ntdll = (BYTE *)GetModuleHandleW(L"ntdll.dll");
  IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + headers->OptionalHeader.DataDirectory[0].VirtualAddress);
  DWORD *names = (void *)(ntdll + exports->AddressOfNames);
  WORD *ordinals = (void *)(ntdll + exports->AddressOfNameOrdinals);
  DWORD *functions = (void *)(ntdll + exports->AddressOfFunctions);
  for (DWORD i = 0; i < exports->NumberOfNames; i++) {
    if (strcmp((char *)ntdll + names[i], "NtSetInformationFile") != 0) continue;
    DWORD *entry = &functions[ordinals[i]], protection;
    wineSetInformation = (void *)(ntdll + *entry);
    VirtualProtect(entry, sizeof *entry, PAGE_READWRITE, &protection);
    // An export is a 32-bit offset, which is why this library is linked to load just above ntdll.
    *entry = (BYTE *)setInformation - ntdll;
    VirtualProtect(entry, sizeof *entry, protection, &protection);
  }
  return TRUE;
}
