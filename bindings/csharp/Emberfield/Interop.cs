// The mechanics of a native call: text in, bytes out, statuses as exceptions, and handles that stay alive.
#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Emberfield
{
    /// <summary>A refused call. It has changed nothing.</summary>
    public sealed class EmberfieldException : Exception
    {
        internal EmberfieldException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of cause.</summary>
        public Status Status { get; }
    }

    internal static unsafe class Interop
    {
        public static void Check(Status status)
        {
            if (status != Status.Ok)
                throw new EmberfieldException(status, Text(Native.ember_last_error()) ?? "");
        }

        public static string? Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static byte[]? Utf8(string? text)
        {
            if (text != null && text.Contains('\0'))
                throw new ArgumentException("Text cannot hold the character zero.", nameof(text));
            return text == null ? null : Encoding.UTF8.GetBytes(text + '\0');
        }

        public static byte[] TakeArray(Bytes* bytes)
        {
            try { return new ReadOnlySpan<byte>(bytes->data, checked((int)bytes->length)).ToArray(); }
            finally { Native.ember_bytes_free(bytes); }
        }

        public static string TakeText(Bytes* bytes) => Encoding.UTF8.GetString(TakeArray(bytes));
    }

    /// <summary>A native object, freed once, and never during a call.</summary>
    internal sealed unsafe class Owned<T> : SafeHandle where T : unmanaged
    {
        readonly Action<IntPtr> free;

        public Owned(T* pointer, Action<IntPtr> free) : base((IntPtr)pointer, true) => this.free = free;

        public override bool IsInvalid => handle == IntPtr.Zero;

        public Lease Borrow() => new Lease(this);

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }

        public readonly ref struct Lease
        {
            readonly Owned<T> owner;

            public Lease(Owned<T> owner)
            {
                bool added = false;
                owner.DangerousAddRef(ref added);
                this.owner = owner;
            }

            public static implicit operator T*(Lease lease) => (T*)lease.owner.handle;

            public void Dispose() => owner.DangerousRelease();
        }
    }
}
