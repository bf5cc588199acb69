// The part of Khronos's validator that validate.js uses; the package has no types of its own.
declare module "gltf-validator" {
  interface Message {
    code: string;
    message: string;
    pointer?: string;
    severity: number;
  }
  export function validateBytes(bytes: Uint8Array): Promise<{ issues: { numErrors: number; messages: Message[] } }>;
}
