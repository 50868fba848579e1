@Deprecated
package shop;
