// What `scripts/site.sh` adds to the site, declared for the type checker.

declare const FILES: string[];
declare const VERSION: string;

declare module "*/bindings.js" {
  export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function request(
    route: string,
    body: Uint8Array,
    maySearch: boolean,
    show: (json: string) => void,
    isWanted: () => boolean,
  ): boolean;
}
