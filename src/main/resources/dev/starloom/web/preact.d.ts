// The part of Preact that the pages use. Preact itself is in a jar, where tsc cannot look.

declare module "preact" {
  export interface VNode { type: unknown; props: unknown; key: unknown }
  export type Child = VNode | string | number | null | undefined | false | Child[];
  export interface Context<T> { Provider(props: { value: T; children: Child }): Child }
  export function h(type: string | ((props: any) => Child), props: object | null, ...children: Child[]): VNode;
  export function render(view: Child, parent: Element): void;
  export function createContext<T>(unprovided: T): Context<T>;
}

declare module "preact/hooks" {
  export function useState<T>(first: T | (() => T)): [T, (next: T | ((before: T) => T)) => void];
  export function useLayoutEffect(effect: () => void | (() => void), inputs: unknown[]): void;
  export function useMemo<T>(make: () => T, inputs: unknown[]): T;
  export function useRef<T = any>(first?: T): { current: T };
  export function useErrorBoundary(): [Error | undefined, () => void];
  export function useContext<T>(context: import("preact").Context<T>): T;
}
