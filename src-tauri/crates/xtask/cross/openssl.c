/* Stands in for `openssl enc -d -aes-256-cbc -nopad -iv 0 -K KEY`, with which the tests read a vault's pages. */
#include <windows.h>
#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

int main(int count, char **arguments) {
    static BYTE blocks[1 << 16];
    BYTE secret[32], previous[16] = {0};
    BCRYPT_ALG_HANDLE aes;
    BCRYPT_KEY_HANDLE key;
    for (int i = 0; i < 32; i++) {
        if (sscanf(arguments[count - 1] + 2 * i, "%2hhx", secret + i) != 1) return 2;
    }
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    /* CBC is the default mode. */
    if (BCryptOpenAlgorithmProvider(&aes, BCRYPT_AES_ALGORITHM, NULL, 0)) return 1;
    if (BCryptGenerateSymmetricKey(aes, &key, NULL, 0, secret, sizeof secret, 0)) return 1;
    for (ULONG size; (size = fread(blocks, 1, sizeof blocks, stdin)) > 0;) {
        static BYTE plain[sizeof blocks];
        if (BCryptDecrypt(key, blocks, size, NULL, previous, sizeof previous, plain, size, &size, 0)) return 1;
        memcpy(previous, blocks + size - sizeof previous, sizeof previous);
        fwrite(plain, 1, size, stdout);
    }
    return 0;
}
