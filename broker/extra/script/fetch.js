/**
 * Makes a request with the page's cookies, and returns the body in base64.
 * @param {{url: string, method: string, headers: Record<string, string>, body: string | null,
 *   maxBytes: number, timeout: number}} request
 */
export default async function fetchWithCookies({ url, method, headers, body, maxBytes, timeout }) {
  const request = new Request(url, { method, headers, body, credentials: 'include' });
  // The browser drops Cookie, Origin and their like without a word.
  const forbidden = Object.keys(headers).find((name) => !request.headers.has(name));
  if (forbidden) return { forbidden };
  try {
    const response = await fetch(request, { signal: AbortSignal.timeout(timeout) });
    let bytes = 0;
    const counted = new TransformStream({
      transform(chunk, controller) {
        bytes += chunk.length;
        controller.enqueue(chunk);
        if (bytes > maxBytes) controller.terminate();
      },
    });
    const blob = await new Response(response.body?.pipeThrough(counted)).blob();
    if (bytes > maxBytes) return { failure: `a body of over ${maxBytes >> 20} MiB` };
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    await new Promise((resolve) => reader.addEventListener('loadend', resolve));
    return {
      status: response.status,
      url: response.url,
      type: response.headers.get('content-type') ?? '',
      body: String(reader.result).split(',')[1] ?? '',
    };
  } catch (error) {
    return { failure: String(error) };
  }
}
