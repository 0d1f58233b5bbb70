import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { isPassword } from "./secrets";
import { codeIn, secretTarget, signInForm } from "./signin";

test("the user name is the field before the password, in its form", () => {
  draw(`<form><input id="search"></form><form><input id="who"><input id="word" type="password"></form>`);
  expect(signInForm()).toMatchObject({ username: byId("who"), password: byId("word"), code: null });
});

test("a form that only sets a new password has none to fill", () => {
  draw(`<form><input type="password" name="new"><input type="password" name="confirm"></form>`);
  expect(signInForm().password).toBeNull();
});

test("a code's boxes are one field", () => {
  draw(
    `<div>${[..."123456"].map((digit) => `<input id="box${digit}" maxlength="1" value="${digit}">`).join("")}</div>`,
  );
  expect(signInForm().code).toBe(byId("box1"));
  expect(codeIn(byId("box1"))).toBe("123456");
});

test("a password that the page reveals stays a secret, and takes no saved one", () => {
  draw(`<input id="word" type="password">`);
  expect(isPassword(byId("word"))).toBe(true);
  byId<HTMLInputElement>("word").type = "text";
  expect([isPassword(byId("word")), secretTarget(byId("word"), "password").fits]).toEqual([true, false]);
});

test.for([
  ["Enter Code", "Verify", true],
  ["Coupon code", "Verify", false],
  ["Code", "Look up the product", false],
] as const)("a lone field %s before the button %s is for a sign-in's code: %s", ([label, button, isCode]) => {
  draw(`<form><label>${label} <input id="answer" type="tel"></label><button>${button}</button></form>`);
  expect(signInForm().code).toBe(isCode ? byId("answer") : null);
});
