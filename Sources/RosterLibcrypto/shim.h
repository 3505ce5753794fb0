#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/kdf.h>
#include <stdbool.h>

// Each of these returns whether it succeeded. A key has 32 bytes, a nonce 12 and a tag 16.

static inline bool roster_hmac_sha256(
  const uint8_t *key, int key_count, const uint8_t *message, size_t count, uint8_t *output) {
  return HMAC(EVP_sha256(), key, key_count, message, count, output, NULL) != NULL;
}

// HKDF with SHA-256 and no salt.
static inline bool roster_hkdf_sha256(
  const uint8_t *key, int key_count, const uint8_t *info, int info_count, uint8_t *output,
  size_t count) {
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, NULL);
  bool succeeded = context && EVP_PKEY_derive_init(context) == 1
    && EVP_PKEY_CTX_set_hkdf_md(context, EVP_sha256()) == 1
    && EVP_PKEY_CTX_set1_hkdf_key(context, key, key_count) == 1
    && EVP_PKEY_CTX_add1_hkdf_info(context, info, info_count) == 1
    && EVP_PKEY_derive(context, output, &count) == 1;
  EVP_PKEY_CTX_free(context);
  return succeeded;
}

// ChaCha20-Poly1305. Sealing writes the tag. Opening reads it, and fails unless it fits.
static inline bool roster_chachapoly(
  bool seals, const uint8_t *key, const uint8_t *nonce, const uint8_t *associated,
  int associated_count, const uint8_t *input, int count, uint8_t *output, uint8_t *tag) {
  EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
  int written = 0;
  bool succeeded = context
    && EVP_CipherInit_ex(context, EVP_chacha20_poly1305(), NULL, key, nonce, seals) == 1
    && (seals || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, 16, tag) == 1)
    && EVP_CipherUpdate(context, NULL, &written, associated, associated_count) == 1
    && EVP_CipherUpdate(context, output, &written, input, count) == 1
    && EVP_CipherFinal_ex(context, output + written, &written) == 1
    && (!seals || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, 16, tag) == 1);
  EVP_CIPHER_CTX_free(context);
  return succeeded;
}
